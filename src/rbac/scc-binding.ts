import { Construct } from 'constructs';
import { addWarnings } from './private/annotate';
import type { Manifest } from './private/manifests';
import { sccManifests } from './private/scc-manifests';
import { checkFlag, checkNamespace, checkObjectName } from './private/validation';
import { sccWarnings } from './private/warnings';
import { RbacManifests } from './rbac-manifests';
import { SccSelection, SccSelectionProps } from './scc-selection';
import { warnOfUnknownProps } from '../private/unknown-props';

/** Properties for `SccBinding`. */
export interface SccBindingProps {
  /** The service account's namespace, which is not created here. */
  readonly namespace: string;

  /** The service account whose pods may use the SCC. */
  readonly serviceAccountName: string;

  /** The SCC's name: one of OpenShift's, such as `privileged`, or your own. */
  readonly scc: string;

  /**
   * Whether the cluster is OpenShift. Other clusters have no SCCs, and get no objects.
   *
   * @default true
   */
  readonly openShift?: boolean;
}

/** Lets one service account use one OpenShift security context constraint (SCC), in its own namespace only. */
export class SccBinding extends RbacManifests {
  /** Picks the tightest default SCC for each service account that runs pods in a chart, and binds it. */
  public static fromRenders(scope: Construct, id: string, props: SccSelectionProps): SccSelection {
    return SccSelection._create(scope, id, props);
  }

  /** @internal */
  protected readonly _manifests: readonly Manifest[];

  public constructor(scope: Construct, id: string, props: SccBindingProps) {
    super(scope, id);
    warnOfUnknownProps(this, 'SccBindingProps', props);
    const refuse = this._refuse.bind(this);
    checkNamespace(props.namespace, 'namespace', refuse);
    checkObjectName(props.serviceAccountName, 'serviceAccountName', refuse);
    checkObjectName(props.scc, 'scc', refuse);
    checkFlag(props.openShift, 'openShift', refuse);
    this._manifests = props.openShift ?? true ? sccManifests(props) : [];
    this._record('SccBinding');
    addWarnings(this, props.openShift ?? true ? sccWarnings([props]) : []);
  }
}
