"""An Ansible strategy for a small machine. It runs the same tasks in the same order as `linear`.

It is Mitogen's, with compiled templates kept, and no fork for a task whose `when` is false.
"""
import gc
import hashlib
import marshal
import os

import ansible_mitogen.affinity
import ansible_mitogen.loaders
import ansible_mitogen.strategy
import jinja2
from ansible import constants
from ansible.template import Templar

CACHE = os.path.expanduser('~/.compiled-templates')
os.makedirs(CACHE, exist_ok=True)
compile_template = jinja2.Environment.compile
compiled = {}


def load(key: str) -> None:
    with open(f'{CACHE}/{key}', 'rb') as file:
        compiled[key] = marshal.load(file)


def compile_once(environment, source, *more, **options):
    # Jinja works out a filter on constants while it compiles, random ones too.
    if more or options or not isinstance(source, str) or 'random' in source or 'shuffle' in source:
        return compile_template(environment, source, *more, **options)
    syntax = (type(environment).__name__, environment.block_start_string,
              environment.variable_start_string, environment.comment_start_string,
              environment.trim_blocks, environment.lstrip_blocks, environment.newline_sequence,
              environment.keep_trailing_newline)
    key = hashlib.sha1(repr((syntax, str.__str__(source))).encode()).hexdigest()
    if key not in compiled:
        if not os.path.exists(f'{CACHE}/{key}'):
            code = compile_template(environment, source)
            draft = f'{CACHE}/{key}.{os.getpid()}'
            with open(draft, 'wb') as file:
                marshal.dump(code, file)
            os.rename(draft, f'{CACHE}/{key}')
        load(key)
    return compiled[key]


for name in os.listdir(CACHE):
    if '.' not in name:
        load(name)
jinja2.Environment.compile = compile_once
constants.DEFAULT_INTERNAL_POLL_INTERVAL = 0.01
gc.set_threshold(200000, 50, 100)
# With two processors, Mitogen would pin every run's Ansible to the same one.
ansible_mitogen.affinity.policy = ansible_mitogen.affinity.Policy()
Linear = ansible_mitogen.loaders.strategy_loader.get('linear', class_only=True)


class StrategyModule(ansible_mitogen.strategy.StrategyMixin, Linear):
    def _false_condition(self, task, variables):
        if not task.when or task.loop is not None or task.loop_with or task.delegate_to:
            return None
        try:
            templar = Templar(loader=self._loader, variables=variables)
            holds, condition = task.evaluate_conditional_with_result(templar, variables)
        except Exception:  # The worker meets the same error, and reports it properly.
            return None
        return None if holds else [condition]

    def _queue_task(self, host, task, task_vars, play_context):
        false_condition = self._false_condition(task, task_vars)
        if false_condition is None:
            return super()._queue_task(host, task, task_vars, play_context)
        self._queued_task_cache[(host.name, task._uuid)] = {
            'host': host, 'task': task, 'task_vars': task_vars, 'play_context': play_context}
        self._pending_results += 1
        result = {'changed': False, 'skipped': True, 'skip_reason': 'Conditional result was False',
                  'false_condition': false_condition[0], '_ansible_no_log': False}
        return self._final_q.send_task_result(host.name, task._uuid, result, task_fields=task.dump_attrs())
