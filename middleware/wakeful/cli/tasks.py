"""The subcommands of `wakeful train` and `wakeful evaluate`."""

import typer

from wakeful.cli import departure, early_warning, helpfulness, outcome, risk, tags
from wakeful.cli.cluster import add_cluster_options

train_app = typer.Typer(help="Learn from a helpline's own transcripts.", no_args_is_help=True)
evaluate_app = typer.Typer(help="Measure against labels, beside baselines.", no_args_is_help=True)

for name, task in {
    "risk": risk,
    "tags": tags,
    "early-warning": early_warning,
    "outcome": outcome,
    "helpfulness": helpfulness,
}.items():
    train_app.command(name)(add_cluster_options(task.train_model))
    evaluate_app.command(name)(add_cluster_options(task.evaluate_model))
evaluate_app.command("departure")(add_cluster_options(departure.evaluate_model))
