/** A fragment stage that lights nothing. `main` sets the colour, from `lodLit`, which the corners give it. */
export function litFragment({ head, main }: { head: string; main: string }): string {
  return /* glsl */ `
    varying vec3 lodLit;
    #include <common>
    #include <dithering_pars_fragment>
    #include <fog_pars_fragment>
    #include <logdepthbuf_pars_fragment>
    #include <clipping_planes_pars_fragment>
    ${head}
    void main() {
      #include <clipping_planes_fragment>
      #include <logdepthbuf_fragment>
      ${main}
      #include <fog_fragment>
      #include <dithering_fragment>
    }`;
}
