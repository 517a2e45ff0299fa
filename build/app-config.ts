import { execFileSync } from 'node:child_process';
import type { Configuration } from 'electron-builder';
import { APP_ID, COPIED_FOLDERS } from '../electron/install/installation.ts';

const COPIED = Object.keys(COPIED_FOLDERS);

/** electron-builder first looks for `-` in the keychain's names, and would sign with any certificate that has a hyphen. */
async function signAdHoc({ app }: { app: string }): Promise<void> {
  execFileSync('/usr/bin/codesign', ['--force', '--deep', '--sign', '-', app]);
}

/** How electron-builder makes the Mac app. It signs, and notarises, with the credentials that `env` has. */
export function appConfig(env: NodeJS.ProcessEnv): Configuration {
  const hasCertificate = Boolean(env.CSC_LINK || env.CSC_NAME);
  return {
    appId: APP_ID,
    artifactName: '${productName}-${version}-${arch}.${ext}',
    directories: { output: 'release', buildResources: 'build/mac' },
    publish: null,
    files: [
      'dist/**',
      'LICENSE',
      '!dist/.*',
      ...COPIED.map((name) => `!dist/${name}`),
      '!node_modules/better-sqlite3/{deps,src,binding.gyp}',
      '!node_modules/better-sqlite3/prebuilds/{linux,win32}*',
      '!node_modules/node-addon-api',
    ],
    // Other programs read these, and cannot see into an asar.
    extraResources: [
      { from: 'build/mac/plateau', to: 'bin/plateau' },
      ...COPIED.map((name) => ({ from: `dist/${name}`, to: name })),
    ],
    asarUnpack: ['**/*.node'],
    // better-sqlite3 ships N-API binaries, which Electron loads as they are.
    npmRebuild: false,
    electronLanguages: ['en'],
    electronFuses: {
      // The `plateau` command and Claude Code's hook run on the app's binary.
      runAsNode: true,
      // This also deletes NODE_OPTIONS and NODE_EXTRA_CA_CERTS, so build/mac/plateau passes them on under other names.
      enableNodeOptionsEnvironmentVariable: false,
      enableNodeCliInspectArguments: false,
      enableEmbeddedAsarIntegrityValidation: true,
      onlyLoadAppFromAsar: true,
      // Pages come over HTTP from the service.
      grantFileProtocolExtraPrivileges: false,
      // There are no cookies, and their key would cost a Keychain prompt.
      enableCookieEncryption: false,
      resetAdHocDarwinSignature: true,
    },
    mac: {
      target: ['dmg', 'zip'].map((target) => ({ target: target as 'dmg' | 'zip', arch: ['arm64', 'x64'] })),
      category: 'public.app-category.developer-tools',
      icon: 'build/icons/app.icns',
      minimumSystemVersion: '13.0',
      darkModeSupport: true,
      extendInfo: {
        LSUIElement: true,
        NSLocalNetworkUsageDescription:
          "Plateau forwards Claude Code's calls to your gateway or proxy, if that is on this network.",
      },
      entitlements: 'build/mac/entitlements.plist',
      entitlementsInherit: 'build/mac/entitlements.plist',
      // Apple silicon runs nothing unsigned, so with no certificate the app is signed ad hoc. The hardened runtime
      // would then refuse Electron's own libraries.
      ...(hasCertificate
        ? { forceCodeSigning: true }
        : { identity: '-', sign: signAdHoc, hardenedRuntime: false, notarize: false }),
    },
  };
}
