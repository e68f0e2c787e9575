//! Loads FFmpeg only when video is first needed.
//!
//! A distribution's libavcodec and libavformat bring in over a hundred other libraries, and loading them takes longer
//! than drawing a still. So the binary defines each FFmpeg function that it uses as a jump through a slot, which
//! [`bind`] fills. The linker then has no use for the libraries, and leaves them out. A function missing from the list
//! is linked as usual: correct, but slow to start, which `tests/cli/video.rs` catches.

#![expect(unsafe_code, reason = "FFmpeg glue")]
#![expect(non_snake_case, reason = "the names are FFmpeg's")]

use std::ffi::c_void;
use std::sync::atomic::{AtomicPtr, Ordering};

use libloading::Library;

type Slot = AtomicPtr<c_void>;

macro_rules! forward {
    ($($library:ident: $($function:ident)*;)*) => {
        $($(mod $function {
            pub static SLOT: super::Slot = super::Slot::new(std::ptr::null_mut());

            /// The jump leaves every argument and the return address as the caller set them, whatever the signature.
            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $function() {
                #[cfg(target_arch = "x86_64")]
                std::arch::naked_asm!("jmp qword ptr [rip + {slot}]", slot = sym SLOT);
                #[cfg(target_arch = "aarch64")]
                std::arch::naked_asm!("adrp x16, {slot}", "ldr x16, [x16, :lo12:{slot}]", "br x16", slot = sym SLOT);
            }
        })*)*

        /// Each function's library, name and slot.
        static FUNCTIONS: &[(&str, &str, &Slot)] =
            &[$($((stringify!($library), stringify!($function), &$function::SLOT),)*)*];
    };
}

// What ffmpeg-next calls on our behalf, in any supported version of FFmpeg.
forward! {
    avutil: av_channel_layout_compare av_channel_layout_default av_dict_free av_dict_get av_dict_set av_frame_alloc
        av_frame_free av_frame_get_buffer av_free av_freep av_get_bytes_per_sample av_get_default_channel_layout
        av_log_set_level av_mallocz av_opt_set_dict av_pix_fmt_desc_get av_rescale_q av_sample_fmt_is_planar
        av_strerror;
    swresample: swr_alloc_set_opts swr_alloc_set_opts2 swr_convert_frame swr_free swr_get_delay swr_init;
    swscale: sws_freeContext sws_getCoefficients sws_getContext sws_scale sws_setColorspaceDetails;
    avcodec: av_codec_is_decoder av_codec_is_encoder av_init_packet av_packet_rescale_ts av_packet_unref
        avcodec_alloc_context3 avcodec_close avcodec_find_decoder avcodec_find_decoder_by_name avcodec_find_encoder
        avcodec_find_encoder_by_name avcodec_free_context avcodec_open2 avcodec_parameters_alloc
        avcodec_parameters_copy avcodec_parameters_free avcodec_parameters_from_context avcodec_parameters_to_context
        avcodec_receive_frame avcodec_receive_packet avcodec_send_frame avcodec_send_packet avcodec_version;
    avformat: av_find_best_stream av_interleaved_write_frame av_read_frame av_write_trailer avformat_alloc_context
        avformat_alloc_output_context2 avformat_close_input avformat_find_stream_info avformat_free_context
        avformat_new_stream avformat_open_input avformat_write_header avio_alloc_context avio_close avio_context_free
        avio_flush avio_open;
}

/// Opens the libraries of the major versions that this build was compiled against, and fills the slots.
pub fn bind() -> Result<(), String> {
    for (name, major) in keyvis_export::FFMPEG_LIBRARIES {
        // SAFETY: this runs the initialisers that ordinary linking would have run at start-up.
        let library = unsafe { Library::new(format!("lib{name}.so.{major}")) }.map_err(|error| error.to_string())?;
        for (_, function, slot) in FUNCTIONS.iter().filter(|(home, ..)| *home == name) {
            // A function that this version lacks is never called, since its headers lacked it too.
            // SAFETY: the symbol is read only as an address.
            if let Ok(address) = unsafe { library.get::<*mut c_void>(function.as_bytes()) } {
                slot.store(*address, Ordering::Release);
            }
        }
        // The slots point into it for as long as the process lives.
        std::mem::forget(library);
    }
    Ok(())
}
