import { ACCOUNT, REGION } from '../support/world';

export const roleArn = (name: string) => `arn:aws:iam::${ACCOUNT}:role/${name}`;
export const receive = (name: string) => ({ action: 'sqs:ReceiveMessage', resource: `arn:aws:sqs:${REGION}:${ACCOUNT}:${name}` });
export const passRole = (name: string) => ({ action: 'iam:PassRole', resource: roleArn(name), context: { 'iam:PassedToService': 'ec2.amazonaws.com' } });
