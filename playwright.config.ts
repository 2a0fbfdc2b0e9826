import { defineConfig } from '@playwright/test'
import { launchOptions } from './test/dsh/browser.ts'
// Installs DSH before any test's clock runs.
import './test/dsh/release.ts'

export default defineConfig({
  testDir: 'test/e2e',
  // Each worker runs a DSH and a browser. `npm test` asks for two.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    launchOptions: await launchOptions(),
  },
})
