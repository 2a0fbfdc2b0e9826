import type { Meta, StoryObj } from '@storybook/react-vite'
import * as fixtures from '../../../test/web/fixtures.ts'
import { FirstMessage } from './FirstMessage.tsx'

const meta = {
  component: FirstMessage,
  args: { title: fixtures.title, preview: fixtures.preview({ note: 'Skip step 3.' }), stale: false },
} satisfies Meta<typeof FirstMessage>

export default meta
type Story = StoryObj<typeof meta>

export const Usual: Story = {}
export const Long: Story = {
  args: { preview: { parts: [{ kind: 'plan', text: fixtures.plan.repeat(120) }], chars: 34_000, tokens: 8500 } },
}
