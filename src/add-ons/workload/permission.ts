import { keyUse, plainStatement, regionalRead, rolePassing } from './grants';
import { PassRolesOptions, PermissionOptions, ReadInRegionOptions, StatementOptions, TaggedOptions, UseKeysOptions } from './options';
import { PermissionReader } from './reader';
import { taggedChange, taggedCreation } from './tagged';
import { withWildcardKind } from './wildcards';
import { Context } from '../../permissions/context';
import { Grant } from '../../permissions/statement';
import { complaints } from '../../private/unknown-props';

/** One thing that a `WorkloadRole` may do, with the reason for it. */
export class Permission {
  /**
   * Reads that AWS cannot scope to a resource, held to the stack's region.
   *
   * @param options the actions and the reason
   */
  public static readInRegion(options: ReadInRegionOptions): Permission {
    return new Permission('ReadInRegionOptions', options, (reader) => regionalRead(reader, options));
  }

  /**
   * Creates resources in the stack's region and account, but only with a tag.
   *
   * Where the service can tell tagging on creation from later tagging, as EC2 can, this includes the first and not the second.
   *
   * @param options the actions, the types that they create, the tag and the reason
   */
  public static createTagged(options: TaggedOptions): Permission {
    return new Permission('TaggedOptions', options, (reader) => taggedCreation(reader, options));
  }

  /**
   * Changes, uses or deletes the resources of the stack's region and account that have a tag.
   *
   * @param options the actions, the types that they act on, the tag and the reason
   */
  public static changeTagged(options: TaggedOptions): Permission {
    return new Permission('TaggedOptions', options, (reader) => taggedChange(reader, options));
  }

  /**
   * Passes the listed roles to the listed services.
   *
   * @param options the roles, the services and the reason
   */
  public static passRoles(options: PassRolesOptions): Permission {
    return new Permission('PassRolesOptions', options, (reader) => rolePassing(reader, options));
  }

  /**
   * Lets services use customer keys for the controller, which cannot call KMS itself.
   *
   * @param options the keys, the services, the actions and the reason
   */
  public static useKeys(options: UseKeysOptions): Permission {
    return new Permission('UseKeysOptions', options, (reader) => keyUse(reader, options));
  }

  /**
   * Any Allow statement. If nothing bounds its wildcards, the checks report it as they would any statement of yours.
   *
   * @param options the statement, its reason and its risk
   */
  public static statement(options: StatementOptions): Permission {
    return new Permission('StatementOptions', options, (reader) => plainStatement(reader, options));
  }

  private constructor(
    private readonly struct: string,
    private readonly options: PermissionOptions,
    private readonly build: (reader: PermissionReader) => Grant[],
  ) {}

  /**
   * The statements in one stack.
   *
   * @param prop how errors name this permission
   * @internal
   */
  public _grants(context: Context, prop: string): Grant[] {
    context.inputs.required(prop, this.options, 'the factory its options');
    // Not a mere warning: to ignore `condition`, `tagValue` or `effect` would grant more than was meant.
    for (const complaint of complaints(this.struct, this.options)) {
      context.inputs.fail(prop, 'has an unknown option', complaint);
    }
    return this.build(new PermissionReader(context, prop)).map(withWildcardKind);
  }
}

/**
 * The statements of permissions that this library writes with the public factories.
 *
 * @internal
 */
export function grantsOf(context: Context, permissions: readonly Permission[]): Grant[] {
  return permissions.flatMap((permission) => permission._grants(context, 'permissions'));
}
