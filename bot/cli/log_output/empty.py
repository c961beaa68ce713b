"""Says why nothing was found, since the usual cause is a wrong folder or a log that is off."""

from bot.settings import Settings
from bot.store import Reports, TurnFilter

_FOLDERS_NAMED = 3


def nothing_found(what: str, reports: Reports | None, settings: Settings) -> str:
    if reports and any(reports.turns(TurnFilter(), limit=1)):
        return f"Found no {what} in the log of {settings.folder_key}."
    message = f"No turns are logged for {settings.folder_key}."
    if others := reports.other_folders()[:_FOLDERS_NAMED] if reports else []:
        return f"{message} The log has turns for {', '.join(others)}: choose with --data or BOT_FOLDER_ID."
    if not settings.log:
        return f"{message} Logging is off: set BOT_LOG=1 to turn it on."
    return f"{message} Ask something first, with `bot chat` or `bot ask`."
