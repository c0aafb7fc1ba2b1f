"""Settings, URLs, ASGI, the Celery app and the ``fdegym`` command."""
