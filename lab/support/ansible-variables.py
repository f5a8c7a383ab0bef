"""Templates variables as a task would, for each case in the JSON on standard input.

No host is contacted: the only task that ever runs is group_by, which acts on the controller.
Writes answers.json in the working folder, since Ansible itself prints to standard output.
"""

import json
import sys

from ansible import context
from ansible.errors import AnsibleError, AnsibleUndefinedVariable
from ansible.executor.task_queue_manager import TaskQueueManager
from ansible.inventory.manager import InventoryManager
from ansible.module_utils.common.collections import ImmutableDict
from ansible.parsing.dataloader import DataLoader
from ansible.playbook.play import Play
from ansible.plugins.loader import init_plugin_loader
from ansible.template import Templar, trust_as_template
from ansible.vars.hostvars import HostVars
from ansible.vars.manager import VariableManager


def plain(value):
    if isinstance(value, float):
        return {"float": value if abs(value) < 1e300 else None}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


def join_groups(case, inventory, variables, loader):
    """Each round adds to a group the hosts that were in one of its sources when the round began."""
    for sources_by_group in case.get("groupRounds", []):
        if case.get("runsGroupBy"):
            task = {
                "group_by": {"key": trust_as_template("{{ item[0] }}")},
                "when": trust_as_template("item[1] | select('in', group_names) | length > 0"),
                "loop": [list(pair) for pair in sources_by_group.items()],
            }
            play = {"hosts": "all", "connection": "local", "gather_facts": False, "tasks": [task]}
            queue = TaskQueueManager(inventory, variables, loader, {}, forks=1)
            try:
                assert queue.run(Play.load(play, variable_manager=variables, loader=loader)) == 0
            finally:
                queue.cleanup()
            continue
        # This is what Ansible does with the result of group_by, without a process for each host.
        for host in inventory.get_hosts("all"):
            before = {group.name for group in host.get_groups()}
            for group, sources in sources_by_group.items():
                if before & set(sources):
                    inventory.add_dynamic_group(host, {"add_group": group, "parent_groups": ["all"]})


def answer(templar, name):
    try:
        return {"value": plain(templar.template(trust_as_template("{{ %s }}" % name)))}
    except AnsibleUndefinedVariable:
        return {"error": "undefined"}
    except (AnsibleError, RecursionError) as error:
        return {"error": str(error)[:200]}


def resolve(case):
    loader = DataLoader()
    inventory = InventoryManager(loader, [case["hostsFile"]])
    variables = VariableManager(loader, inventory)
    variables._extra_vars = {k: trust_as_template(v) for k, v in case.get("extraVars", {}).items()}
    join_groups(case, inventory, variables, loader)
    HostVars(inventory, variables, loader)
    play = Play.load({"hosts": "all", "roles": case.get("roles", [])}, variable_manager=variables, loader=loader)
    hosts = {}
    for host in inventory.get_hosts("all"):
        templar = Templar(loader, variables.get_vars(play=play, host=host))
        hosts[host.name] = {name: answer(templar, name) for name in case["names"]}
    return {"groups": inventory.get_groups_dict(), "hosts": hosts}


if __name__ == "__main__":
    context.CLIARGS = ImmutableDict(connection="local", forks=1, verbosity=0)
    init_plugin_loader()
    answers = [resolve(case) for case in json.load(sys.stdin)]
    with open("answers.json", "w", encoding="utf-8") as file:
        json.dump(answers, file, default=repr)
