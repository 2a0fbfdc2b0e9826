import { defineConfig } from 'vitest/config'

/** The primitives import CSS modules, which only Vite can load. */
const server = { deps: { inline: [/@deepseek-ai\/dsh-client-ui-/] } }

const web = {
  include: ['test/web/**/*.test.{ts,tsx}'],
  environment: 'jsdom',
  server,
  testTimeout: 30_000,
}

/** A hook may have to install DSH first. */
const onDsh = { server, testTimeout: 60_000, hookTimeout: 600_000 }

export default defineConfig({
  define: { __GREAT_PLAN_CSS__: '""' },
  test: {
    projects: [
      { extends: true, test: { name: 'host', include: ['test/host/**/*.test.ts'], testTimeout: 30_000 } },
      { extends: true, test: { ...onDsh, name: 'port', include: ['test/port/**/*.test.ts'] } },
      { extends: true, test: { ...onDsh, name: 'real', include: ['test/real/**/*.test.ts'], fileParallelism: false } },
      { extends: true, test: { ...web, name: 'web-react-18', setupFiles: ['test/web/setup.ts'] } },
      {
        extends: true,
        resolve: { alias: [{ find: /^(react|react-dom)(?=$|\/)/, replacement: '$1-19' }] },
        test: { ...web, name: 'web-react-19', setupFiles: ['test/react-19.ts', 'test/web/setup.ts'] },
      },
    ],
  },
})
