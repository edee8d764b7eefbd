"""`list`: all that a game holds by name, as tables."""

from payoffs.game import Game
from payoffs.system.rulebook import Listing


def listings(game: Game) -> list[Listing]:
    """The fighters, whatever the rulebook lists, the temperaments and the rules."""
    campaign, book = game.campaign, game.rulebook
    fighters = [
        {"key": key, "name": fighter.title, "fighter": fighter.text, "note": campaign.note(key)}
        for key, fields in campaign.fighters(game.contest).items()
        for fighter in [book.fighter(fields)]
    ]
    fighters += [
        {"key": key, "name": campaign.title(key), "fighter": text, "note": campaign.note(key)}
        for key, text in (campaign.sides.items() if game.contest == "fight" else ())
    ]
    fighters += [
        {"key": key, "name": key, "fighter": text, "note": campaign.note(key)}
        for key, text in campaign.guesses.items()
    ]
    temperaments = [{"name": name, "meaning": text} for name, text in game.temperaments.items()]
    known = game.rules.known()
    rules = [
        {"rule": key, "value": value, "meaning": known[key].meaning}
        for key, value in game.rules.written(game.contest).items()
    ]
    return [
        Listing("fighters", fighters),
        *book.listings(),
        Listing("temperaments", temperaments),
        Listing("rules", rules),
    ]
