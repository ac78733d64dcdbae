from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate

lazy from campaign.eventstore import triggers  # It needs the models, which load after this.


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        pre_migrate.connect(triggers.before_migrating, sender=self)
        post_migrate.connect(triggers.after_migrating, sender=self)
