"""Applies a helpline's `tags.names` to a bundle, and validates the tag settings against it."""

from dataclasses import replace

from wakeful.settings.root import TagSettings
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import DEFAULT_TAGS
from wakeful_models.pipeline.bundle import Bundle


def apply_tag_settings(bundle: Bundle, settings: TagSettings) -> Bundle:
    model = replace(bundle.tags, names=settings.names)
    valid_keys = {
        # A default tag stays valid after training has replaced it with the helpline's name.
        "names": {*model.thresholds, *DEFAULT_TAGS},
        "thresholds": {*model.thresholds, *model.tags},
    }
    for key, valid in valid_keys.items():
        if unknown := sorted(set(getattr(settings, key)) - valid):
            raise WakefulError(
                f"Settings: tags.{key}: the models have no tag {unknown[0]}. "
                f"Use one of: {', '.join(sorted(valid))}."
            )
    return replace(bundle, tags=model)
