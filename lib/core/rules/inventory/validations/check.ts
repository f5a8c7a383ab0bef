import {
  compareVersions,
  isTruthy,
  isUndefinedVar,
  stringVar,
  Unknown,
  valueVar,
  type ValidationFact,
} from '../../../inventory';
import type { Release, RunView, Value } from '../../../model';
import { isIn } from '../nodes';

/** One host's variables. Reading one that is unknown abandons the check, which then passes. */
export class Settings {
  constructor(
    readonly view: RunView,
    readonly release: Release,
    readonly host: string,
  ) {}

  value(name: string): Value | undefined {
    const value = valueVar(this.view, this.host, name);
    if (value === undefined && !isUndefinedVar(this.view, this.host, name)) throw new Unknown(name);
    return value;
  }

  text(name: string): string {
    return this.value(name) === undefined ? '' : (stringVar(this.view, this.host, name) ?? '');
  }

  /** As a bare `when:` reads it, where even the text "false" is true. */
  isOn(name: string): boolean {
    return isTruthy(this.value(name) ?? false);
  }

  isAssigned(name: string): boolean {
    return this.view.assignments(this.host, name).length > 0;
  }

  isIn(group: string): boolean {
    return isIn(this.view, this.host, group);
  }

  isOlder(name: string, version: string): boolean {
    return compareVersions(this.text(name).replace(/^v/, ''), version) < 0;
  }

  usesCilium(): boolean {
    return this.text('kube_network_plugin') === 'cilium' || this.isOn('cilium_deploy_additionally');
  }
}

export type Failure = [message: string, fix: string];

/** Gives a failure, or something falsy. */
export type Check = (settings: Settings, fact: ValidationFact) => Failure | false | undefined;
