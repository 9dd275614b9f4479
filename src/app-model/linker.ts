import { membersOf, Stack } from './stacks';
import { digest } from '../private/digest';
import { alternatives } from '../template/intrinsics';
import { placeholder, replacePlaceholders } from '../policy/text';
import { isObject, JsonObject, member } from '../private/json';
import { partitionOf } from '../private/partition';

/** Where a name of the linked templates comes from. */
export interface Origin {
  readonly stack: Stack;
  readonly logicalId: string;
  /** The path of the construct that users know: `Stack/Role`, not `Stack/Role/Resource`. */
  readonly path: string;
}

/** References between stacks never form a cycle. This many steps mean that a template is damaged. */
const MAX_REFERENCE_STEPS = 20;

const LABEL = /<[^<>]+>/g;

/**
 * Rewrites templates as if they were one: logical IDs become unique, and imports, outputs and the parameters of nested stacks
 * become what they stand for. A name depends only on its construct's path, so it is the same in two assemblies of one app.
 */
export class Linker {
  private readonly origins = new Map<string, Origin>();
  /** For each piece that `Fn::Select` cuts from a deploy-time value, that value. */
  private readonly wholes = new Map<string, string>();

  constructor(private readonly stacks: readonly Stack[]) {}

  /** One template with those resources of the stacks whose type is wanted. */
  public template(stacks: readonly Stack[], wanted: (type: string) => boolean): { Resources: JsonObject; Mappings: JsonObject } {
    const section = (name: string, keep: (value: unknown) => boolean): JsonObject => Object.fromEntries(stacks.flatMap((stack) => (
      membersOf(member(stack.template, name))
        .filter(([, value]) => keep(value))
        .map(([id, value]) => [this.nameOf(stack, id), this.link(value, stack, 0)])
    )));
    return { Resources: section('Resources', (resource) => wanted(String(member(resource, 'Type')))), Mappings: section('Mappings', () => true) };
  }

  public originOf(name: string): Origin | undefined {
    return this.origins.get(name);
  }

  /** Puts construct paths in the placeholders of a linked text: `<Prod/Worker/Role.Arn>`. */
  public label(text: string): string {
    return replacePlaceholders(text, (found) => {
      const whole = this.wholes.get(found);
      if (whole !== undefined) {
        return `<part of ${this.label(whole).replace(/[<>]/g, '')}>`;
      }
      const [name, ...attribute] = found.slice(1, -1).split('.');
      const origin = this.origins.get(name);
      return origin ? reference(origin.path, ...attribute) : found;
    });
  }

  private nameOf(stack: Stack, logicalId: string): string {
    const path = stack.paths.get(logicalId) ?? `${stack.path}/${logicalId}`;
    const name = `L${digest(path)}${digest([path])}`;
    this.origins.set(name, { stack, logicalId, path: path.replace(/\/(Resource|Default)$/, '') });
    return name;
  }

  private link(value: unknown, stack: Stack, steps: number): unknown {
    if (Array.isArray(value)) {
      return value.map((item) => this.link(item, stack, steps));
    }
    if (!isObject(value) || steps > MAX_REFERENCE_STEPS) {
      return value;
    }
    const members = Object.entries(value);
    return (members.length === 1 ? this.linkFunction(members[0][0], members[0][1], stack, steps) : undefined)
      ?? Object.fromEntries(members.map(([key, item]) => [key, this.link(item, stack, steps)]));
  }

  private linkFunction(name: string, argument: unknown, stack: Stack, steps: number): unknown {
    const [first, ...rest] = Array.isArray(argument) ? argument : [argument];
    const here = (value: unknown): unknown => this.link(value, stack, steps);
    const siblings = (): Stack[] => this.stacks.filter((other) => other.stage === stack.stage);
    switch (name) {
      case 'Ref':
        return this.linkRef(String(first), stack, steps);
      case 'Fn::GetAtt': {
        const [logicalId, ...attribute] = [first, ...rest].join('.').split('.');
        const nested = attribute[0] === 'Outputs' ? siblings().find(({ parent }) => parent?.stack === stack && parent.logicalId === logicalId) : undefined;
        return this.output(nested, attribute[1], steps) ?? { [name]: [this.nameOf(stack, logicalId), attribute.join('.')] };
      }
      case 'Fn::ImportValue':
        return siblings().flatMap((other) => membersOf(member(other.template, 'Outputs'))
          .filter(([, output]) => member(member(output, 'Export'), 'Name') === first && other.account === stack.account && other.region === stack.region)
          .map(([id]) => this.output(other, id, steps)))[0];
      case 'Fn::GetStackOutput': {
        const region = member(first, 'Region');
        const named = siblings().filter((other) => other.name === member(first, 'StackName'));
        return this.output(named.find((other) => other.region === (region ?? stack.region)) ?? named[0], member(first, 'OutputName'), steps);
      }
      case 'Fn::FindInMap':
        return typeof first === 'string' ? { [name]: [this.nameOf(stack, first), ...rest.map(here)] } : undefined;
      case 'Fn::Sub': {
        const variables = [...String(first).matchAll(/\$\{([^!}][^}]*)\}/g)].map(([, variable]) => (
          [variable, here(member(rest[0], variable) ?? { [variable.includes('.') ? 'Fn::GetAtt' : 'Ref']: variable })]
        ));
        return { [name]: [first, Object.fromEntries(variables)] };
      }
      case 'Fn::Select': {
        const linked = { [name]: here(argument) };
        const [piece] = alternatives(linked);
        const [whole] = alternatives([member(here(rest[0]), 'Fn::Split')].flat()[1]);
        if (typeof piece === 'string' && piece.startsWith('<Fn::Select') && typeof whole === 'string' && whole !== piece) {
          this.wholes.set(piece, whole);
        }
        return linked;
      }
      default:
        return undefined;
    }
  }

  private linkRef(name: string, stack: Stack, steps: number): unknown {
    if (name.startsWith('AWS::')) {
      // Whether the CDK writes the partition out depends on a feature flag, which must not look like a change.
      return member({ 'AWS::AccountId': stack.account, 'AWS::Region': stack.region, 'AWS::Partition': partitionOf(stack.region) }, name);
    }
    const { parent } = stack;
    const given = parent && ['Resources', parent.logicalId, 'Properties', 'Parameters', name].reduce(member, parent.stack.template);
    return parent && given !== undefined ? this.link(given, parent.stack, steps + 1) : { Ref: this.nameOf(stack, name) };
  }

  private output(stack: Stack | undefined, name: unknown, steps: number): unknown {
    return stack && this.link(['Outputs', String(name), 'Value'].reduce(member, stack.template), stack, steps + 1);
  }
}

/** The placeholder for a construct, or for one of its attributes. */
export function reference(path: string, ...attribute: string[]): string {
  return `<${[path, ...attribute].join('.').replace(/[<>*?]/g, '_')}>`;
}

/** A labelled text as a pattern, with `*` for each deploy-time value. */
export function asPattern(text: string): string {
  return text.replace(LABEL, '*');
}

/** A labelled text with the plain placeholders that the checks' functions know. */
export function unlabelled(text: string): string {
  return text.replace(LABEL, placeholder('Value'));
}
