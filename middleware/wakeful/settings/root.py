"""Settings: a YAML file, overridden by the environment."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    HttpUrl,
    SecretStr,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from wakeful.settings.base import Seconds, SettingsModel, Threshold
from wakeful.settings.console import ConsoleSettings, PrivacySettings
from wakeful.settings.crm import CrmSettings
from wakeful.settings.listeners import ListenerSettings
from wakeful.settings.report import ReportSettings
from wakeful.settings.risk_record import DEFAULT_RECORD_KINDS, RecordKinds
from wakeful.settings.sign_in import OidcSettings
from wakeful_models.core.errors import WakefulError, list_field_errors
from wakeful_models.core.records import AS_KEYWORD
from wakeful_models.core.yaml_files import read_yaml_mapping
from wakeful_models.risk.session import RiskRule
from wakeful_models.tags.model import RISK_TAGS
from wakeful_models.transcripts.layout import Layout
from wakeful_policies.attention import AttentionRule

_TagName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class _EnvironmentOverrides(BaseSettings):
    """Each field is read from `WAKEFUL_<FIELD>`. `Settings` validates the values."""

    model_config = SettingsConfigDict(env_prefix="WAKEFUL_", str_strip_whitespace=True)

    database_url: str = ""
    api_token: str = ""
    idle_seconds: str = ""
    public_url: str = ""
    crm_url: str = ""
    crm_secret: str = ""


class RiskSettings(SettingsModel):
    # Above 0.95, a phrase match would no longer reach the threshold.
    threshold: Annotated[float, Field(gt=0, le=0.95)] = RiskRule.threshold


class TagSettings(SettingsModel):
    preset: Annotated[Literal["tuned", "paper"], AS_KEYWORD] = "tuned"
    thresholds: dict[str, Threshold] = Field(default_factory=dict)
    names: dict[str, _TagName] = Field(default_factory=dict)

    @property
    def risk_tags(self) -> set[str]:
        """The tags that mean the seeker's own risk, by the model's names and the helpline's."""
        return {name for tag in RISK_TAGS for name in (tag, self.names.get(tag, tag))}


class DepartureSettings(SettingsModel):
    response_seconds: Seconds = 180
    use_model: bool = True


class Settings(SettingsModel):
    database_url: SecretStr = SecretStr("sqlite:///wakeful.db")
    api_token: SecretStr | None = None
    idle_seconds: Seconds = 900
    requests_per_second: Annotated[int, Field(gt=0)] = 2_000
    models: Path | None = None
    phrases: Path | None = None
    public_url: HttpUrl | None = None
    crm: CrmSettings = CrmSettings()
    console: ConsoleSettings = ConsoleSettings()
    oidc: OidcSettings | None = None
    record_kinds: RecordKinds = DEFAULT_RECORD_KINDS
    privacy: PrivacySettings = PrivacySettings()
    listeners: ListenerSettings = ListenerSettings()
    transcripts: Layout = Layout()
    report: ReportSettings = ReportSettings()
    risk: RiskSettings = RiskSettings()
    tags: TagSettings = TagSettings()
    departure: DepartureSettings = DepartureSettings()

    @field_validator("oidc")
    @classmethod
    def _require_public_url(
        cls, oidc: OidcSettings | None, info: ValidationInfo
    ) -> OidcSettings | None:
        if oidc and not info.data.get("public_url"):
            raise ValueError("The provider needs an address to redirect to. Set public_url")
        return oidc

    @property
    def sweep_seconds(self) -> float:
        return min(5, max(0.1, min(self.idle_seconds, self.console.escalate_seconds) / 10))

    @property
    def base_url(self) -> str:
        return str(self.public_url or "http://127.0.0.1:8000").rstrip("/")

    @property
    def attention(self) -> AttentionRule:
        console = self.console
        return AttentionRule(
            shadow=console.mode == "shadow",
            blind_share=console.blind_share,
            waiting_seconds=console.waiting_seconds,
            silent_seconds=console.silent_seconds,
            idle_seconds=self.idle_seconds,
        )


def load_settings(path: Path | None = None, models: Path | None = None) -> Settings:
    values: dict[str, Any] = read_yaml_mapping(path) if path else {}
    for key in ("models", "phrases"):
        if path and isinstance(values.get(key), str):
            values[key] = path.parent / Path(values[key]).expanduser()
    if path and isinstance(report := values.get("report"), dict) and report.get("logo"):
        report["logo"] = path.parent / Path(str(report["logo"])).expanduser()
    if models:
        values["models"] = models
    variables_by_key = {}
    for field, value in _EnvironmentOverrides().model_dump(exclude_defaults=True).items():
        section, _, name = field.replace("crm_", "crm.").rpartition(".")
        target = values.setdefault(section, {}) if section else values
        if isinstance(target, dict):
            target[name] = value
            variables_by_key[f"{section}.{name}".lstrip(".")] = f"WAKEFUL_{field.upper()}"
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        messages = (
            f"{variables_by_key.get(key) or path or 'Settings'}: {key}: {message}."
            for key, message in list_field_errors(error.errors())
        )
        raise WakefulError("\n".join(messages)) from None
