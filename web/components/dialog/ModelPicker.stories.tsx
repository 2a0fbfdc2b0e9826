import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as fixtures from '../../../test/web/fixtures.ts'
import { ModelPicker } from './ModelPicker.tsx'

const meta = {
  component: ModelPicker,
  args: { catalog: fixtures.catalog, current: fixtures.currentModel, value: fixtures.currentModel, onChange: fn() },
} satisfies Meta<typeof ModelPicker>

export default meta
type Story = StoryObj<typeof meta>

export const OnTheCurrentModel: Story = {}
export const WithoutEfforts: Story = { args: { value: { provider: 'acme', model: 'acme-small' } } }
export const ProviderFailed: Story = {
  args: { catalog: { ...fixtures.catalog, failures: [{ id: 'local', name: 'Local', detail: 'connection refused' }] } },
}
