import * as z from 'zod';
import type { Scope, Sighting } from '../../model';
import type { Asked } from './command-line';
import { protectIds, readEtcdJson } from './etcd-json';
import { cutShort, guessKind } from './faults';
import { JsonScanner } from './json-scanner';
import { parseYaml } from './kube-config';
import { plainVersion } from './kube-fields';
import { kindOfObject, kindsInList, KubeList, scopeOf } from './kube-list';
import { YamlScanner } from './yaml-scanner';

/** No single object comes near this; more means that an opening bracket is never closed. */
const LONGEST_OBJECT = 32 * 2 ** 20;

const listSchema = z.object({
  items: z.array(z.never()).nullable(),
  kind: z.string().endsWith('List'),
  metadata: z.object({ continue: z.string().optional() }).nullish(),
});
const versionSchema = z.object({ serverVersion: z.object({ gitVersion: z.string() }) });

/** One JSON or YAML document of a paste. */
abstract class Document {
  readonly objects = new KubeList();
  isList = false;
  /** One of etcdctl's own log lines, which are JSON too. */
  isLog = false;

  constructor(protected readonly asked: Asked | undefined) {}

  protected sightingsOf(json: unknown): Sighting[] {
    const { objects, asked } = this;
    if (typeof json !== 'object' || json === null) return [];
    const version = versionSchema.safeParse(json).data?.serverVersion.gitVersion;
    if (version) return [{ kind: 'kube-version', server: plainVersion(version) }];

    if ('items' in json) {
      const list = listSchema.safeParse(json).data;
      if (!list) throw cutShort(objects.lastKind, 'the List does not end with its kind');
      this.isList = true;
      objects.expect(kindsInList(list.kind));
      // Objects that the command did not ask for show that this is another command's output.
      if (objects.holdsOnly(asked?.kinds ?? [])) objects.expect(asked?.kinds ?? []);
      return objects.sightings((kind): Scope =>
        list.metadata?.continue ? 'some' : scopeOf(kind, asked),
      );
    }
    if (kindOfObject(json) === undefined) {
      if ('apiVersion' in json) throw cutShort(undefined, 'an object has no kind');
      return readEtcdJson(json, asked?.kinds.includes('etcd-alarms') ?? false);
    }
    objects.add(json);
    return objects.sightings(() => 'some');
  }
}

export class JsonDocument extends Document {
  readonly scanner = new JsonScanner((text) => {
    const kindOfItems = /"kind"\s*:\s*"(\w+)List"/.exec(this.scanner.envelope)?.[1];
    this.objects.add(this.parse(text), kindOfItems);
  });

  /** Answers where in `text` the document ends, if it does. */
  take(text: string, start: number): number | undefined {
    const end = this.scanner.scan(text, start);
    const { envelope, item } = this.scanner;
    if (envelope.length + item.length > LONGEST_OBJECT) this.fail('a bracket is never closed');
    return end;
  }

  finish(): Sighting[] {
    const { envelope, isBroken } = this.scanner;
    this.isLog = /^\{\s*"level"/.test(envelope);
    if (this.isLog) return [];
    if (isBroken) this.fail('a line ends inside a string, as when a terminal wraps it');
    return this.sightingsOf(this.parse(protectIds(envelope)));
  }

  fail(what: string): never {
    const { envelope, item } = this.scanner;
    const guess = guessKind(envelope.slice(0, 2000) + item.slice(0, 2000));
    throw cutShort(this.objects.lastKind ?? guess, what);
  }

  private parse(text: string): unknown {
    try {
      return JSON.parse(text);
    } catch {
      // The parser's own message quotes the text, which may hold a secret.
      return this.fail('it is not valid JSON');
    }
  }
}

export class YamlDocument extends Document {
  readonly scanner: YamlScanner;

  constructor(asked: Asked | undefined, indent: number) {
    super(asked);
    this.scanner = new YamlScanner(indent, (text) =>
      this.objects.add(parseYaml(text, this.objects.lastKind)),
    );
  }

  finish(): Sighting[] {
    this.scanner.end();
    return this.sightingsOf(parseYaml(this.scanner.envelope.join('\n')));
  }
}
