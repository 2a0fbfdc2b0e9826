import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { RememberedChoices } from './RememberedChoices.tsx'

const meta = {
  component: RememberedChoices,
  args: { remembered: [], onForget: fn() },
} satisfies Meta<typeof RememberedChoices>

export default meta
type Story = StoryObj<typeof meta>

export const None: Story = {}
export const Some: Story = {
  args: {
    remembered: [
      {
        directory: '/home/ada/uploader',
        choices: fixtures.choices,
        names: { model: 'DeepSeek-V4-Flash', preset: null },
      },
      {
        directory: '/home/ada/billing',
        choices: {
          model: fixtures.currentModel,
          preset: null,
          route: 'fresh',
          permission: { id: 'read-only', sandbox: 'read-only', approval: 'ask' },
          switches: { unlimitedBudget: false },
        },
        names: { model: 'DeepSeek-V4-Flash', preset: null },
      },
    ],
  },
}
