import { Parameters, parametersIn } from './parameters';
import { TrailEvent } from '../../input/cloudtrail/event';
import { member } from '../../private/json';
import { Moment } from '../facts/tag-history';
import { Missing } from '../need';
import { Place } from '../place';
import { Tags } from '../requests';

/** One recorded call, read for what IAM made of it. */
export class Call {
  private parsedRequest?: Parameters;
  private parsedResponse?: Parameters;
  private parsedTags?: Record<string, Tags>;

  /**
   * @param action the action under which IAM knows the operation
   * @param keep gives the tags as they are to be stored
   */
  constructor(
    public readonly event: TrailEvent,
    public readonly action: string,
    public readonly place: Place,
    public readonly moment: Moment,
    public readonly keep: (tags: Tags) => Tags = (tags) => tags,
  ) {}

  public get request(): Parameters {
    return this.parsedRequest ??= parametersIn(this.event.request, this.event.name);
  }

  public get response(): Parameters {
    return this.parsedResponse ??= parametersIn(this.event.response, this.event.name);
  }

  public get service(): string {
    return this.action.slice(0, this.action.indexOf(':'));
  }

  /** Whether the record lacks the parameters or their tags: they were too large or hidden, or a table has no readable column for them. */
  public get isBlind(): boolean {
    const { request } = this.event;
    return request === undefined || (typeof request === 'string' && request !== '') || String(member(request, 'omitted')) === 'true'
      || this.request.at('tags|tags.key|tagSpecification|tagSpecification.tags').isHidden;
  }

  /** Whether IAM refused the call, or its credentials were no good. A fleet says so in its answer, and has no error of its own. */
  public get wasDenied(): boolean {
    const isEmptyFleet = this.action === 'ec2:CreateFleet' && this.response.at('fleetInstanceSet|instances').isEmpty;
    const errors = this.event.errorCode !== undefined ? [this.event.errorCode] : isEmptyFleet ? this.response.texts('errorSet.errorCode') : [];
    return errors.length > 0 && errors.every(isDenial);
  }

  public get isDryRun(): boolean {
    return this.event.errorCode?.includes('DryRunOperation') ?? false;
  }

  /** Whether AWS made the call, with the caller's permissions. Old records say so only in the user agent. */
  public get isByService(): boolean {
    return this.event.caller.invokedBy !== undefined || this.event.userAgent === 'AWS Internal';
  }

  /** What is missing when the record does not name a resource. */
  public get unrecorded(): Missing {
    return { what: `all the parameters of ${this.event.name}, which its record leaves out` };
  }

  /** The texts at the first of some paths that has any. A path that starts with `response.` is in the answer. */
  public texts(paths: string): string[] {
    for (const path of paths.split('|')) {
      const found = path.startsWith('response.') ? this.response.texts(path.slice('response.'.length)) : this.request.texts(path);
      if (found.length > 0) {
        return found;
      }
    }
    return [];
  }

  public text(paths: string): string | undefined {
    return this.texts(paths)[0];
  }

  /** The tags that the call writes, for a service whose calls write them on one resource. */
  public get tags(): Tags {
    return this.keep(this.request.tags('tags'));
  }

  /** In EC2, the tags for each type of resource that the call creates. */
  public get tagsByType(): Record<string, Tags> {
    return this.parsedTags ??= tagSpecificationsIn(this.request, this.keep);
  }

  /** The tags that the call removes. Only EC2 and Auto Scaling take values too. */
  public get removedTags(): Tags {
    return this.keep({ ...Object.fromEntries(this.texts('tagKeys').map((key) => [key, ''])), ...this.request.tags('tags') });
  }
}

export function isDenial(errorCode: string): boolean {
  return /Denied|Unauthorized|NotAuthorized|Forbidden|AuthFailure|AuthorizationError|ClientTokenId|UnrecognizedClient|ExpiredToken/i.test(errorCode);
}

/** The tags that EC2 is to give to each type of resource that a call creates. */
export function tagSpecificationsIn(parameters: Parameters, keep: Call['keep']): Record<string, Tags> {
  const byType = new Map<string, Tags>();
  for (const specification of parameters.each('tagSpecification')) {
    const type = specification.text('resourceType') ?? '';
    byType.set(type, keep({ ...byType.get(type), ...specification.tags('tags') }));
  }
  return Object.fromEntries(byType);
}
