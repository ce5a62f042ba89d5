"""Answers the requests that read or change the store. It runs on the store's thread."""

from nicofilter import backup
from nicofilter.errors import NicofilterError
from nicofilter.filter.patterns import check
from nicofilter.importers import read_rules
from nicofilter.profile import Click
from nicofilter.server import messages as m
from nicofilter.store import Store


def _click(request: m.Feedback) -> Click:
    if not request.private:
        return Click.on(request.page, request.comment, request.action, request.width, request.scope)
    if request.scope != "everywhere":
        raise NicofilterError(
            "A private window's click is saved without its page, so its `scope` is everywhere."
        )
    return Click(action=request.action, text=request.comment.text, width=request.width)


def answer(store: Store, request: m.Request, client: int) -> m.Reply:
    match request:
        case m.Feedback():
            return {"type": "ack", "click": store.clicks.add(_click(request), request.key)}
        case m.Settings():
            settings = store.change_settings(request.set) if request.set else store.settings()
            return {"type": "settings", "settings": settings}
        case m.Clicks():
            return {
                "type": "clicks",
                "clicks": store.clicks.find(request.query, request.limit, request.before),
            }
        case m.Rules():
            return {"type": "rules", "rules": store.rules.find(request.query, request.limit, request.before)}
        case m.Log():
            return {"type": "log", "hides": store.log(request.query, request.limit, request.before)}
        case m.Stats():
            return {"type": "stats", "days": store.hides.days()}
        case m.Clients():
            return {"type": "clients", "clients": store.clients.all(current=client)}
        case m.Export():
            return {"type": "export", "text": backup.export(store)}
        case m.SaveRule():
            check(request.rule)
            return {"type": "ack", "rule": store.rules.save(request.rule)}
        case m.ImportRules():
            found = read_rules(request.text)
            return {"type": "imported", "added": store.rules.merge(found.rules), "skipped": found.skipped}
        case m.EditClick():
            store.clicks.edit(request.click, request.text, request.width, request.scope)
        case m.Undo():
            store.clicks.delete(request.click)
        case m.DeleteRule():
            store.rules.delete(request.rule)
        case m.Follows() if not request.private:
            store.follows.add(
                request.site, ((request.account, each) for each in request.follows), browsed=True
            )
        case m.Revoke():
            store.clients.revoke(request.client)
        case m.Restore():
            backup.restore(store, request.text)
        case m.Erase():
            store.erase()
    return {"type": "ack"}
