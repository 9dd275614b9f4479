import { Lazy, Stack, Token } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { PERMISSIONS_RECORD, PermissionsRecord, RECORD_VALUES } from '../app-model/record';
import { isObject } from '../private/json';
import { replaceTokens } from '../private/tokens';

/** Leaves a record in a construct's metadata, which reaches the cloud assembly but not the template. */
export class RecordWriter {
  private readonly values = new Map<string, { marker: string; value: unknown }>();

  constructor(private readonly construct: IConstruct) {}

  /** A copy with a marker for each text or list that holds a deploy-time value. The model puts the resolved value back. */
  public marked<Json>(json: Json): Json {
    return this.mark(json) as Json;
  }

  public write(type: string, record: object): void {
    const { construct } = this;
    // As text, because synthesis would search an object for tokens. A token that was not marked would turn the text into a join.
    construct.node.addMetadata(type, replaceTokens(JSON.stringify(record), () => '*'));
    if (this.values.size > 0) {
      const values = Object.fromEntries([...this.values.values()].map(({ marker, value }) => [marker, value]));
      // Synthesis would resolve a nested stack's metadata as if it were the outermost stack's.
      construct.node.addMetadata(RECORD_VALUES, Lazy.uncachedAny({ produce: () => Stack.of(construct).resolve(values) }));
    }
  }

  private mark(json: unknown): unknown {
    if (Token.isUnresolved(json)) {
      const key = String(json);
      const { marker } = this.values.get(key) ?? this.values.set(key, { marker: `@value:${this.values.size}`, value: json }).get(key)!;
      return Array.isArray(json) ? [marker] : marker;
    }
    if (Array.isArray(json)) {
      return json.map((item) => this.mark(item));
    }
    return isObject(json) ? Object.fromEntries(Object.entries(json).map(([key, item]) => [this.mark(key), this.mark(item)])) : json;
  }
}

/** The record of one of this library's roles or users. */
export function recordOf(construct: IConstruct): PermissionsRecord {
  return JSON.parse(construct.node.metadata.find((entry) => entry.type === PERMISSIONS_RECORD)!.data);
}
