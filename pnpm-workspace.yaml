packages: [packages/*, apps/*]
engineStrict: true
updateNotifier: false
allowBuilds: { esbuild: false, pnpm: false }
overrides: { knip>strip-json-comments: 5.0.3 } # 5.1 needs Node 22
