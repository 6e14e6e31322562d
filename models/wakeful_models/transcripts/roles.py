"""Maps the speaker names used in exports to roles."""

from collections.abc import Iterable, Mapping

from wakeful_models.core.records import Role
from wakeful_models.transcripts.names import normalize_name, normalize_names

_NAMES = {
    "seeker": "seeker help_seeker texter visitor client user end_user service_user caller chatter "
    "customer guest patient young_person inbound incoming hulpvrager bezoeker beller appelant "
    "usager visiteur 求助者 来访者 來訪者 访客 訪客 用户 用戶 usuario usuaria consultante "
    "相談者 利用者",
    "counselor": "counselor counsellor crisis_counselor crisis_counsellor agent volunteer "
    "supporter listener helper operator responder therapist staff supervisor advisor adviser "
    "outbound outgoing hulpverlener vrijwilliger écoutant bénévole intervenant conseiller "
    "咨询师 諮詢師 辅导员 輔導員 志愿者 義工 orientador orientadora voluntario voluntaria "
    "consejero consejera 相談員 カウンセラー",
    "bot": "bot chatbot robot system automated automation auto_reply agent_bot systeem système "
    "机器人 機器人 系统 系統 sistema システム concierge",
    "ignore": "note private_note internal_note",
}
_KNOWN = {key: role for role, names in _NAMES.items() for key in normalize_names(names)}


class RoleParser:
    def __init__(self, configured: Mapping[str, str]) -> None:
        self._configured = {normalize_name(name): role for name, role in configured.items()}
        self._roles = _KNOWN | self._configured

    def parse_role(self, name: str) -> Role | None:
        """Return the role for `name`, or None for a row to ignore, such as a private note."""
        role = self._roles.get(self._get_key(name))
        if role is None:
            # The value is omitted: it may be a person's name, a phone number or message text.
            raise ValueError(
                "Not a role that Wakeful knows. Write seeker, counselor or bot, or add the name "
                "to transcripts.roles in the settings, such as {Buddy: counselor}"
            )
        return None if role == "ignore" else Role(role)

    def is_known(self, name: str) -> bool:
        return self._get_key(name) in self._roles

    def is_configured(self, name: str) -> bool:
        return self._get_key(name) in self._configured

    def check_ambiguous_names(self, names: Iterable[str]) -> None:
        """Raise ValueError if `user` occurs with another seeker name: it may mean the counselor."""
        seekers = {key for key in map(self._get_key, names) if self._roles.get(key) == Role.SEEKER}
        if "user" in seekers and "user" not in self._configured and len(seekers) > 1:
            raise ValueError(
                f"the roles {' and '.join(sorted(seekers))} may not both be the seeker. Say who "
                "user is in transcripts.roles in the settings, such as {user: counselor}."
            )

    def _get_key(self, name: str) -> str:
        key = normalize_name(name)
        return key if key in self._roles else key.rstrip("0123456789")
