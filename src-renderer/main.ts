import { mount } from 'svelte'
import App from './shell/App.svelte'
import { connect } from './shell/connect.ts'
import '@fontsource-variable/inter/wght.css'
import './styles/tokens.css'
import './styles/base.css'
import './styles/controls.css'

await connect()
mount(App, { target: document.body })
