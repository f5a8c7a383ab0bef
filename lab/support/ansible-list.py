"""Reads the hosts files named in the JSON on standard input as ansible-inventory does.

Prints a JSON list with each file's groups and host variables, or null where Ansible refuses it.
One process reads them all, because starting Ansible takes longer than reading.
"""

import json
import sys

from ansible._internal._json._profiles._inventory_legacy import Encoder
from ansible.cli.inventory import InventoryCLI
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import init_plugin_loader
from ansible.vars.manager import VariableManager


def listing(path, patterns):
    loader = DataLoader()
    inventory = InventoryManager(loader, [path])
    variables = VariableManager(loader, inventory)
    hostvars = {
        host.name: InventoryCLI._remove_internal(
            variables.get_vars(host=host, include_hostvars=False, stage="all")
        )
        for host in inventory.groups["all"].get_hosts()
    }
    text = json.dumps({"_meta": {"hostvars": hostvars}}, cls=Encoder)
    # JSON has no NaN or infinity; JavaScript prints them as null.
    printed = json.loads(text, parse_constant=lambda _: None)
    return {
        "groups": inventory.get_groups_dict(),
        "hostvars": printed["_meta"]["hostvars"],
        "matches": [[host.name for host in inventory.get_hosts(each)] for each in patterns],
    }


def listing_or_none(path, patterns):
    try:
        return listing(path, patterns)
    except Exception:
        return None


init_plugin_loader()
request = json.load(sys.stdin)
json.dump([listing_or_none(path, request["patterns"]) for path in request["paths"]], sys.stdout)
