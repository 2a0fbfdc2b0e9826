import type { Meta, StoryObj } from '@storybook/react-vite'
import { form, providers } from '../../../test/web/compaction-fixtures.ts'
import { Automatic } from './Automatic.tsx'

const meta = {
  component: Automatic,
  args: { value: form.automatic, providers: { data: providers, error: null }, problems: [], onChange() {} },
} satisfies Meta<typeof Automatic>

export default meta
type Story = StoryObj<typeof meta>

export const Defaults: Story = {}
export const Off: Story = { args: { value: { ...form.automatic, enabled: false } } }
