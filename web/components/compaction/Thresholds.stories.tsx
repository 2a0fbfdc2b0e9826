import type { Meta, StoryObj } from '@storybook/react-vite'
import { Thresholds } from './Thresholds.tsx'

const meta = {
  component: Thresholds,
  args: { thresholds: [{ kind: 'capped', models: ['Flash', 'Pro'], percent: 67.8, tokens: 678_464 }] },
} satisfies Meta<typeof Thresholds>

export default meta
type Story = StoryObj<typeof meta>

export const Capped: Story = {}
export const NoRoom: Story = { args: { thresholds: [{ kind: 'never', models: ['Small'], percent: 0, tokens: 0 }] } }
export const ManyModels: Story = {
  args: {
    thresholds: [1, 2, 3, 4, 5].map(size => ({
      kind: 'asSet',
      models: [...'ABCDE'].slice(-size),
      percent: 50,
      tokens: size * 100_000,
    })),
  },
}
