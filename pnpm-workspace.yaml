packages: [packages/*, apps/*]
engineStrict: true
updateNotifier: false
allowBuilds: { esbuild: false, pnpm: false }
