import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import { TokenLimitField } from './TokenLimitField.tsx'

const meta = {
  component: TokenLimitField,
  args: { value: '2M', onChange: fn() },
} satisfies Meta<typeof TokenLimitField>

export default meta
type Story = StoryObj<typeof meta>

export const Typed: Story = {}
export const Empty: Story = { args: { value: '' } }
export const Invalid: Story = { args: { value: 'lots' } }
