from django.urls import path

from leaderboard import views

urlpatterns = [
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("leaderboard/<slug:case_id>/", views.leaderboard, name="case_leaderboard"),
    path("profile/", views.profile, name="profile"),
]
