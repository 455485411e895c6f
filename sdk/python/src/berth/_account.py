"""What users look after themselves: their secrets, tokens and notices."""

from __future__ import annotations

from collections.abc import Iterable

from berth import _lists
from berth._http import ONCE, Connection, path_of
from berth._values import Json


class Account:
    """The part of `Client` that is about its user."""

    _connection: Connection

    def secrets(self) -> list[Json]:
        """The names of your secrets. Nothing gives a value back."""
        return list(self._connection.call("GET", "secrets")["items"])

    def set_secret(self, name: str, value: str) -> Json:
        """Your tasks get it with `"secrets": {"VARIABLE": name}`."""
        # The master would store None, from a variable that is not set, as the text "null".
        if not isinstance(value, str):
            raise TypeError(f"the secret's value must be a str, and is {type(value).__name__}")
        return self._connection.call_with("PUT", path_of("secrets", name), {"value": value})

    def delete_secret(self, name: str) -> None:
        self._connection.call("DELETE", path_of("secrets", name), pauses=ONCE)

    def tokens(self) -> list[Json]:
        return self._connection.items(self._tokens_path())

    def create_token(self, name: str, expires_in: str = "90d") -> Json:
        """The answer's `token` is never shown again."""
        fields = {"name": name, "expires_in": expires_in}
        return self._connection.call_with("POST", self._tokens_path(), fields, pauses=ONCE)

    def revoke_token(self, token_id: int) -> None:
        self._connection.call("DELETE", f"tokens/{int(token_id)}", pauses=ONCE)

    def _tokens_path(self) -> str:
        return path_of("users", self._connection.call("GET", "info")["user"]["name"]) + "/tokens"

    def notifications(self) -> Json:
        """Where you hear of your work, and of what."""
        return dict(self._connection.call("GET", "notifications"))

    def set_notifications(
        self,
        *,
        on: str | Iterable[str] | None = None,
        mail: str | None = None,
        webhook: str | None = None,
        slack: str | None = None,
    ) -> Json:
        """Changes what is given. `on` has any of start, end, failure and idle, and an empty address is removed."""
        fields = {"notify": _lists.words(on), "mail": mail, "webhook": webhook, "slack": slack}
        return self._connection.call_with("PATCH", "notifications", fields)

    def test_notifications(self) -> Json:
        """Sends a test to each of your addresses."""
        return dict(self._connection.call("POST", "notifications/test"))
