import { AppModel, AppResource, Principal } from '../../app-model/model';
import { textsOf } from '../../policy/document';
import { ACCOUNT, PARTITION, placeholdersIn, REGION } from '../../policy/text';
import { Facts } from '../facts/facts';
import { aws } from '../lookups';
import { Missing } from '../need';
import { arnIn, Place } from '../place';

/** The attributes that are the physical ID itself. */
const ID_ATTRIBUTES = ['', '.Id', '.VpcId', '.GroupId', '.SubnetId', '.NatGatewayId', '.FileSystemId', '.KeyId', '.TargetGroupArn'];

/** The values that a principal's policies get at deployment, as far as the input shows them. */
export class Deployment {
  public readonly placeholders: Record<string, string>;

  constructor(private readonly app: AppModel, private readonly principal: Principal, private readonly home: Place, facts: Facts) {
    const { statements, boundary } = principal.permissions;
    const texts = [...statements, ...boundary?.statements ?? []].flatMap(textsOf);
    const deployed = [...new Set(texts.flatMap(placeholdersIn))].map((name) => [name, this.valueOf(name, facts)]).filter(([, value]) => value);
    this.placeholders = { ...Object.fromEntries(deployed), [PARTITION]: home.partition, [REGION]: home.region, [ACCOUNT]: home.account };
  }

  /** What would tell the value of a placeholder. */
  public missing(name: string): Missing {
    const [resource] = this.app.resourcesNamed(name, this.principal.stack);
    return resource && this.fromId(name, resource) ? {
      what: `${name}, which is known once ${resource.stack.name} is deployed`,
      command: aws(
        this.home.region,
        'cloudformation', 'describe-stack-resources', '--stack-name', resource.stack.name, '--logical-resource-id', resource.logicalId,
      ),
    } : { what: `${name}, which is known only at deploy time. Synthesize the app with a literal value in its place` };
  }

  private valueOf(name: string, facts: Facts): string | undefined {
    const [resource] = this.app.resourcesNamed(name, this.principal.stack);
    const id = resource && facts.deployed.get(`${resource.stack.name}/${resource.logicalId}`);
    return id && this.fromId(name, resource)?.(id);
  }

  private fromId(name: string, resource: AppResource): ((id: string) => string) | undefined {
    const attribute = name.slice(`<${resource.path}`.length, -1);
    if (attribute === '.Arn' && resource.type === 'AWS::EFS::FileSystem') {
      return (id) => arnIn(this.home, 'elasticfilesystem', `file-system/${id}`);
    }
    // The app model spells out most ARNs around the name. A queue's physical ID is its URL, and a secret's its ARN.
    return ID_ATTRIBUTES.includes(attribute) ? (id) => id.replace(/^https:.*\/|^arn:.*:secret:/, '') : undefined;
  }
}
