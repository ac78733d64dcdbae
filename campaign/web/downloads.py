"""Files that a page or the API hands out."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from campaign.eventstore import transfer
from campaign.models import Campaign
from diseases.values.text import slug

JSON_LINES = "application/x-ndjson"


def file(text: str, content_type: str, name: str, extension: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=f"{slug(name)}.{extension}")
    return HttpResponse(text, f"{content_type}; charset=utf-8", headers={"Content-Disposition": disposition})


def export(campaign: Campaign) -> HttpResponse:
    return file("".join(transfer.export(campaign)), JSON_LINES, campaign.name, "jsonl")
