// Plain JavaScript, so that a Node too old to run the other scripts can still say so.
if (!process.features.typescript) {
  console.error(`These scripts need Node 22.18 or newer, but Node ${process.versions.node} is running.
"npm ci" puts Node 24 in node_modules. Run it again with install scripts allowed, and start scripts with "npm run".`)
  process.exit(1)
}
