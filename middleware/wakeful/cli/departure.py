"""`wakeful evaluate departure`."""

from typing import TYPE_CHECKING

from wakeful.cli.task_commands import TaskInputs, create_evaluate_command

if TYPE_CHECKING:
    from wakeful_models.evaluation.results import Report


@create_evaluate_command
def evaluate_model(inputs: TaskInputs) -> Report:
    """Measure the departure rules against labels.ending."""
    from wakeful.workflows.evaluation.tasks import evaluate_departure_source

    return evaluate_departure_source(inputs.create_analyzer(), inputs.source)
