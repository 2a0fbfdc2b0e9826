// `npm run test:pwsh`. These tests need PowerShell 7, so `npm test` leaves them out.
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/pwsh/*.test.ts'],
    globalSetup: 'test/dsh/global-setup.ts',
    testTimeout: 180_000,
  },
})
