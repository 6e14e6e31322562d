"""A part of the tests' bot, which Rasa loads."""

from rasa.engine.graph import GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.shared.nlu.training_data.message import Message


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=False)
class FailingNlu(GraphComponent):
    @classmethod
    def create(cls, config, model_storage, resource, execution_context) -> GraphComponent:
        return cls()

    def process(self, messages: list[Message]) -> list[Message]:
        if "unparsable" in messages[0].get("text"):
            raise RuntimeError(messages[0].get("text"))
        return messages
