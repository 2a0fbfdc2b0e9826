import type { Meta, StoryObj } from '@storybook/react-vite'
import { Field } from './Field.tsx'

const meta = {
  component: Field,
  args: { label: 'Retries', value: '1', problem: undefined, onChange() {} },
} satisfies Meta<typeof Field>

export default meta
type Story = StoryObj<typeof meta>

export const Valid: Story = {}
export const Invalid: Story = { args: { value: '11', problem: { field: 'automatic.retries', rule: 'max', limit: 10 } } }
