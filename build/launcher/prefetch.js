// Runs after an install from npm. On an old Node it fetches the newer one now, while there is a network and the
// package's folder can be written. If it fails, the first `plateau` command tries again and says why.
import { isSupportedNode, newerNode } from './node.js';
import { IS_CHECKOUT } from './paths.js';

if (!IS_CHECKOUT && !isSupportedNode(process.versions.node)) await newerNode().catch(() => {});
