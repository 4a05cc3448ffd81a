// The entry of every npm script. It runs before anything is installed, so it is plain JavaScript.
import { installPackages } from './setup/packages.mjs';

// npm only warns of this, and what fails later does not say why.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`Perch needs Node 26 or later, and this is Node ${process.versions.node}.`);
  process.exit(1);
}

// For a global install from git, npm links the package to a temporary clone, and loses its dependencies.
const { _PACOTE_NO_PREPARE_: isFromGit, npm_config_global, npm_config_install_links } = process.env;
if (isFromGit && npm_config_global && !npm_config_install_links) {
  console.error('To install Perch globally from git, add --install-links to the npm command.');
  process.exit(1);
}

installPackages(`${import.meta.dirname}/..`, ['install', '--ignore-scripts']);

const { tsImport } = await import('tsx/esm/api');
await tsImport('./tasks.ts', import.meta.url);
