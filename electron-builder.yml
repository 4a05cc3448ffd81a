# Windows shows notifications only for this id, which electron/main/index.ts repeats.
appId: app.perch.desktop
productName: Perch
artifactName: ${productName}-${version}-${arch}.${ext}
# Perch does not update itself.
publish: null

directories:
  output: release
  buildResources: build/icons

files:
  - LICENSE
  - dist/**
  - build/icons/{tray*,window}.png
  - "!node_modules/node-pty/{deps,src,third_party,scripts}/**"
  - "!node_modules/keytar/src/**"
  - "!node_modules/{keytar,node-pty}/prebuilds/!(${platform}-${arch}){,/**}"
  - "!node_modules/@duckdb/*-musl{,/**}"

# Perch is in English, and each of Chromium's other languages is about a megabyte.
electronLanguages: [en, en-US]

# The native modules are N-API binaries that npm installed for this machine, so a package is built
# on the system and processor that it is for, from the Electron that is installed there.
electronDist: node_modules/electron/dist
npmRebuild: false

# The system cannot load a library, or start a program, from inside an archive. The workbench's
# workers can stay in it: Python's and R's are text in the bundle, and Electron itself runs SQL's.
asarUnpack:
  - node_modules/node-pty/**
  - node_modules/@duckdb/node-bindings-*/**
  - "**/*.node"

electronFuses:
  # The CLI, the headless core and the daemon are this executable, run as Node.
  runAsNode: true
  # Turning it off would also drop NODE_EXTRA_CA_CERTS, which a company's proxy needs.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Changing a fuse voids the signature without which Apple silicon runs nothing.
  resetAdHocDarwinSignature: true

toolsets:
  # The older runtime needs libfuse2, and its menu entry always turns Chromium's sandbox off.
  appimage: 1.0.3

linux:
  target: [AppImage, deb]
  category: Development
  synopsis: Shows which coding agent needs you
  # Desktops look for no bitmap above 512 pixels, and icon.png would be installed only at 1,024.
  icon: icon.svg
  # `perch` is the command line.
  executableName: perch-app
  # Wayland grants a global shortcut only to an app whose desktop file has its `desktopName`.
  syncDesktopName: true
  maintainer: Perch

deb:
  # electron-builder's own list lacks the first two, without which Electron does not start.
  depends:
    - libasound2t64 | libasound2
    - libgbm1
    - libgtk-3-0
    - libnotify4
    - libnss3
    - libsecret-1-0
    - libxss1
    - libxtst6
    - xdg-utils
  recommends: [bubblewrap, git]

mac:
  target: dmg
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: build/entitlements.mac.plist
  entitlementsInherit: build/entitlements.mac.plist
  extendInfo:
    NSAppleEventsUsageDescription: A program in a Perch terminal wants to control another app.
    NSMicrophoneUsageDescription: A program in a Perch terminal wants to use the microphone.

win:
  target: nsis

nsis:
  artifactName: ${productName}-${version}-${arch}-setup.${ext}
  # For this user alone, so that it needs no administrator.
  perMachine: false
  differentialPackage: false
