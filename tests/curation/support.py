import json

from django.test import Client
from django.urls import reverse

from attempts.services import lifecycle
from curation import tasks
from curation.models import Job
from tests.attempts.pages.support import finish, write


def address(name, *arguments):
    return reverse(f"curation:{name}", args=[getattr(each, "pk", each) for each in arguments])


def act(client, name, *arguments, **fields):
    """Send a form, do any job that it queued as a worker would, and return the page then shown."""
    response = client.post(address(name, *arguments), fields)
    for job in Job.objects.filter(status="queued"):
        tasks.run_job(job.pk)
    return client.get(response.url, follow=True) if response.status_code == 302 else response


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def start(version, user, variant="base"):
    return lifecycle.start_attempt(version=version, variant=variant, level="L3", user=user)


def deliver(attempt, score):
    write(attempt, "system/plan.json", json.dumps({"rule": "any", "score": score}))
    return finish(attempt)
