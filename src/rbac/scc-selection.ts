import { Construct } from 'constructs';
import { quote } from '../private/prop-error';
import { addWarnings } from './private/annotate';
import type { Manifest } from './private/manifests';
import { chooseSccs, podSecurityLabels } from './private/scc-choices';
import { chosenSccManifests } from './private/scc-manifests';
import { renderWarnings, sccWarnings } from './private/warnings';
import { RbacManifests } from './rbac-manifests';
import { RenderedChart } from './rendered-chart';
import { SccChoice } from './scc-choice';
import { warnOfUnknownProps } from '../private/unknown-props';

/** Properties for `SccBinding.fromRenders`. */
export interface SccSelectionProps {
  /** The release's namespace, in which objects that name no other are created. */
  readonly namespace: string;

  /** The chart's renders: for an upgrade, the old and the new one. */
  readonly renders: RenderedChart[];

  /**
   * Whether the pods of `helm test` count.
   *
   * @default false
   */
  readonly tests?: boolean;

  /**
   * Whether the cluster is OpenShift. Other clusters get no objects, but still get the Pod Security labels.
   *
   * @default true
   */
  readonly openShift?: boolean;
}

/** The SCC bindings that a chart's pods need. `SccBinding.fromRenders` makes one. */
export class SccSelection extends RbacManifests {
  /** @internal */
  public static _create(scope: Construct, id: string, props: SccSelectionProps): SccSelection {
    return new SccSelection(scope, id, props);
  }

  /** The choice for each service account that runs pods. An SCC that every account already has gets no binding. */
  public readonly choices: SccChoice[];

  /** @internal */
  protected readonly _manifests: readonly Manifest[];

  private constructor(scope: Construct, id: string, props: SccSelectionProps) {
    super(scope, id);
    warnOfUnknownProps(this, 'SccSelectionProps', props);
    this.choices = chooseSccs(props, this._refuse.bind(this));
    this._manifests = props.openShift ?? true ? chosenSccManifests(this.choices) : [];
    this._record('SccSelection');
    addWarnings(this, [...renderWarnings(props.renders, props.namespace), ...props.openShift ?? true ? sccWarnings(this.choices) : []]);
  }

  /** The tightest `pod-security.kubernetes.io/enforce` label under which all of the chart's pods in a namespace are admitted. */
  public podSecurityLabels(namespace: string): Record<string, string> {
    if (!this.choices.some((choice) => choice.namespace === namespace)) {
      this._refuse('namespace', `is ${quote(namespace)}, where the renders have no pods`, 'Pass the namespace of one of the choices.');
    }
    return podSecurityLabels(this.choices, namespace);
  }
}
