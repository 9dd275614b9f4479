// npm run benchmark [-- FOLDER_OF_PEER_POLICIES]
import * as os from 'node:os';
import { compareCost } from './cost';
import { printScoreboard } from './scoreboard';

process.env.CDK_VALIDATION = 'false';

console.log(`Node ${process.version} on ${os.availableParallelism()} cores (${os.cpus()[0].model}). Medians; aws-cdk-lib's validator is off.\n`);
compareCost().then(() => printScoreboard(process.argv[2])).catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
