"""Spoiling a record of real play, to see what the judge finds."""

from copy import copy, deepcopy
from dataclasses import replace

from tests.harness.audit import Audit, unsettled


def own_copy(recorded):
    chat = recorded.party.chat
    return replace(recorded, party=copy(recorded.party), deals=deepcopy(recorded.deals, {id(chat): chat}))


def broken(table):
    audit = Audit()
    audit.judge(table, unsettled(table))
    return {finding.promise for finding in audit.findings}
