import type { Meta, StoryObj } from '@storybook/react-vite'
import { never, refuse } from '../../test/web/stage.ts'
import { SettingsPage } from './SettingsPage.tsx'

const meta = {
  component: SettingsPage,
} satisfies Meta<typeof SettingsPage>

export default meta
type Story = StoryObj<typeof meta>

export const Loaded: Story = {}
export const Loading: Story = { parameters: { replies: { settings: never } } }
export const Unreachable: Story = { parameters: { replies: { settings: refuse({ code: 'unreachable' }) } } }
export const NotSaved: Story = {
  parameters: { replies: { 'settings.update': refuse({ code: 'storage-failed' }) } },
  play: async ({ canvas, userEvent }) => userEvent.click((await canvas.findAllByRole('switch'))[0]!),
}
