// One worker's variables, as its node steps need them.
import type { Cluster, NodeDownload, Value } from '../../model';
import { storedPath } from '../downloads/contents';
import { fileOf } from '../downloads/files';
import { LOCATIONS } from '../downloads/host-downloads';
import { HostVariables } from '../downloads/host-variables';
import { ASKED_OF_THE_HOST } from '../downloads/probes';
import { recordedVariables } from '../downloads/recorded';
import { orUnknown, Unknown } from '../variables/jinja/operand';
import { toBoolean, toText } from '../variables/jinja/python';
import { isSetByUser, valueVar } from '../variables/typed';

/** Each reader is given what holds on releases that have no such variable. */
export class Worker {
  /** The variables that the inventory sets, and whose values cannot be worked out or used. */
  readonly unusable = new Set<string>();

  constructor(
    readonly cluster: Cluster,
    readonly host: string,
  ) {}

  value(name: string, usual: Value): Value {
    const { view } = this.cluster;
    const value = valueVar(view, this.host, name);
    if (value === undefined && isSetByUser(view, this.host, name)) this.unusable.add(name);
    return value ?? usual;
  }

  text(name: string, usual = ''): string {
    return toText(this.value(name, usual));
  }

  flag(name: string, usual = false): boolean {
    return toBoolean(this.value(name, usual)) ?? usual;
  }

  list(name: string, usual: Value[] = []): Value[] {
    const value = this.value(name, usual);
    if (Array.isArray(value)) return value;
    this.unusable.add(name);
    return usual;
  }

  /** A reset deletes these, so the root and its like will not do. */
  path(name: string, usual: string): string {
    const path = this.text(name, usual).replace(/\/+$/, '');
    if (/^(\/[\w@+-][\w.@+-]*)+$/.test(path)) return path;
    this.unusable.add(name);
    return usual;
  }

  download(name: string, program: string, archive?: NodeDownload['archive']): NodeDownload {
    const { view, release } = this.cluster;
    const variable = `${name}_download_url`;
    const kubespray = recordedVariables(release);
    const setting = { view, kubespray, host: this.host, facts: ASKED_OF_THE_HOST };
    const [own, upstream] = [undefined, LOCATIONS].map((resets) => {
      const host = new HostVariables({ ...setting, resets });
      const file = orUnknown(() => fileOf(host, new Map([['url', `{{ ${variable} }}`]])));
      return file instanceof Unknown ? undefined : file;
    });
    if (!own) this.unusable.add(variable);
    const { url = '', insecure } = own ?? {};
    const inMirror = own ? storedPath({ url, upstream: upstream?.url }) : '';
    return { url, inMirror, insecure, program, archive };
  }
}
