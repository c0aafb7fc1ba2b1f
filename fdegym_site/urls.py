from django.contrib import admin
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog

from fdegym_site import views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("admin/", admin.site.urls),
    path("accounts/", include("allauth.urls")),
    path("translations.js", JavaScriptCatalog.as_view(), name="translations"),
    path("", include("attempts.workbench.urls")),
]
