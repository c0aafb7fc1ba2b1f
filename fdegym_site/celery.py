import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fdegym_site.settings")

app = Celery("fdegym")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# "Current" is per thread, and tasks are sent from many.
app.set_default()
